# A long-lived access token from your profile in Home Assistant. Keep the real one out of version control.
hass_token: paste-your-token-here

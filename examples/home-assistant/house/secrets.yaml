# In Home Assistant: your profile, Security, Long-lived access tokens. Keep the real one out of version control.
hass_token: paste-your-token-here

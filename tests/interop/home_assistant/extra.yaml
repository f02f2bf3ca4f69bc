# Tests put their own scripts and automations here.
{}

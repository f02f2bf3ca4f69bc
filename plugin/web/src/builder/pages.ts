/** The pages that write YAML for the person. They are one chunk. */

import "../settings/settings-page";
import "../settings/setup-page";
import "./entry-page";
import "./gallery-page";

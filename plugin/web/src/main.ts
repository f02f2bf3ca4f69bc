import "./shell/app";
import { connection } from "./link/connection";
import { takeTokenFromAddress } from "./link/credentials";
import { applyTheme } from "./shell/theme";

applyTheme();
takeTokenFromAddress();
connection.open();

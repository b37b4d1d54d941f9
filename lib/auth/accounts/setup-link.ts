import { localActor } from "@/lib/auth/actor";
import { getBaseUrl, getSettings } from "@/lib/platform/settings";
import { findUser } from "../users";
import { createSetupLink } from "./links";

/** Each server start creates a new link and invalidates the previous one. */
export function printSetupLink(): void {
  if (!getSettings().deployed || findUser(localActor.id)) return;
  console.log(`Create the administrator's account at ${getBaseUrl()}${createSetupLink()}`);
}

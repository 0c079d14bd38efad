import { EnvHttpProxyAgent } from "undici";
import { GraphtellError } from "../core/errors.js";

/**
 * Connections for undici's `fetch`. An https URL is tunnelled through HTTPS_PROXY, unless NO_PROXY names its host.
 * Plain http goes direct, since a proxy could read its facts and keys.
 */
export function proxyAgent(timeouts: { headersTimeout?: number; bodyTimeout?: number } = {}): EnvHttpProxyAgent {
  try {
    return new EnvHttpProxyAgent({ httpProxy: "", ...timeouts });
  } catch {
    // The value may hold a password, so neither it nor the cause is passed on.
    const message = "HTTPS_PROXY is not a URL. Give one such as http://proxy.example.com:3128.";
    throw new GraphtellError("invalid_request", message);
  }
}

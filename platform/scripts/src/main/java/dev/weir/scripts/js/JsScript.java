package dev.weir.scripts.js;

import java.time.Duration;

/**
 * A script with its node's settings.
 *
 * @param keep how many values each series keeps
 */
record JsScript(String code, Duration timeLimit, boolean isStateless, int keep) {}

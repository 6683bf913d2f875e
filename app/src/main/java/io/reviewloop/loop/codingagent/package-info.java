/** The worker that gives a loop's fixes to Copilot's coding agent. */
@NullMarked
package io.reviewloop.loop.codingagent;

import org.jspecify.annotations.NullMarked;

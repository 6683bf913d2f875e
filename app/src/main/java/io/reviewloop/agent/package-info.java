/** The worker that gives fixes to Copilot's coding agent, on GitHub. */
@NullMarked
package io.reviewloop.agent;

import org.jspecify.annotations.NullMarked;

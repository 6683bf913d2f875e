/** The workers that run a coding agent's command line: Copilot CLI, Claude Code and Codex. */
@NullMarked
package io.reviewloop.worker.cli;

import org.jspecify.annotations.NullMarked;

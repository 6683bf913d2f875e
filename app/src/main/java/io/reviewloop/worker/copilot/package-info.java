/** The worker that runs Copilot CLI. */
@NullMarked
package io.reviewloop.worker.copilot;

import org.jspecify.annotations.NullMarked;

/** The worker that runs the operator's program. */
@NullMarked
package io.reviewloop.worker.command;

import org.jspecify.annotations.NullMarked;

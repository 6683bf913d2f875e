/** The worker that leaves its tasks to an outside agent. */
@NullMarked
package io.reviewloop.worker.external;

import org.jspecify.annotations.NullMarked;

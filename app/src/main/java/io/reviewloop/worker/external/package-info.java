/** The worker that leaves its tasks to an external agent. */
@NullMarked
package io.reviewloop.worker.external;

import org.jspecify.annotations.NullMarked;

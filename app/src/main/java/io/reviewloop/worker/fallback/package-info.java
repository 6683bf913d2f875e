/** The worker that needs no model. */
@NullMarked
package io.reviewloop.worker.fallback;

import org.jspecify.annotations.NullMarked;

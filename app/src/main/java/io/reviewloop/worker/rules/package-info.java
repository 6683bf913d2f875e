/** The worker that needs no model. */
@NullMarked
package io.reviewloop.worker.rules;

import org.jspecify.annotations.NullMarked;

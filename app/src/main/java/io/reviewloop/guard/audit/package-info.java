/** The signed audit record. */
@NullMarked
package io.reviewloop.guard.audit;

import org.jspecify.annotations.NullMarked;

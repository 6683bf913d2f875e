/** Signing the record, and checking it. */
@NullMarked
package io.reviewloop.audit;

import org.jspecify.annotations.NullMarked;

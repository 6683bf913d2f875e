/** Reviews, their findings, and the decisions on them. */
@NullMarked
package io.reviewloop.review;

import org.jspecify.annotations.NullMarked;

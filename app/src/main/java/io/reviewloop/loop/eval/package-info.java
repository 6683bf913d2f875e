/** Exports loops' decisions as labelled comments, and scores a judge on them. */
@NullMarked
package io.reviewloop.loop.eval;

import org.jspecify.annotations.NullMarked;

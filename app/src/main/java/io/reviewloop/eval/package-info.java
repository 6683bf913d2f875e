/** Scores a judge on labelled comments, with no service, database or GitHub. */
@NullMarked
package io.reviewloop.eval;

import org.jspecify.annotations.NullMarked;

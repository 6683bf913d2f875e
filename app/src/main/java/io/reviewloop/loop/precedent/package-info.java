/** Records what people decided about findings, for later pull requests of the same repository. */
@NullMarked
package io.reviewloop.loop.precedent;

import org.jspecify.annotations.NullMarked;

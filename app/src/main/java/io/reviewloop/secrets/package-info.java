/** Recognising credentials and masking them, and the digests that are stored in their place. */
@NullMarked
package io.reviewloop.secrets;

import org.jspecify.annotations.NullMarked;

/** Templates, and the means to put other people's words into them safely. */
@NullMarked
package io.reviewloop.text;

import org.jspecify.annotations.NullMarked;

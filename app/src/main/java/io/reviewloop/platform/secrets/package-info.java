/** Recognises and masks credentials. */
@NullMarked
package io.reviewloop.platform.secrets;

import org.jspecify.annotations.NullMarked;

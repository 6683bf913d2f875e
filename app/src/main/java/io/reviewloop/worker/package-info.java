/** The interface to whatever triages, fixes and recaps, and its prompts. */
@NullMarked
package io.reviewloop.worker;

import org.jspecify.annotations.NullMarked;

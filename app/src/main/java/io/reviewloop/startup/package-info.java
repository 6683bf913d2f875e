/** Reads the settings, and puts the service or an offline command together. */
@NullMarked
package io.reviewloop.startup;

import org.jspecify.annotations.NullMarked;

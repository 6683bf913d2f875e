/** The REST door: parse, call the facade, render. */
@NullMarked
package io.reviewloop.api;

import org.jspecify.annotations.NullMarked;

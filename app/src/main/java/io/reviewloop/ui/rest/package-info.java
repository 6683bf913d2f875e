/** The REST API. */
@NullMarked
package io.reviewloop.ui.rest;

import org.jspecify.annotations.NullMarked;

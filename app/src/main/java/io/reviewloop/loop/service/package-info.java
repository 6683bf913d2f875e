/** The loop operations that entry points call. */
@NullMarked
package io.reviewloop.loop.service;

import org.jspecify.annotations.NullMarked;

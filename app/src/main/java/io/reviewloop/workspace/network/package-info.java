/** The filter through which confined processes connect. */
@NullMarked
package io.reviewloop.workspace.network;

import org.jspecify.annotations.NullMarked;

/** Confines and limits builds and workers. */
@NullMarked
package io.reviewloop.workspace.confinement;

import org.jspecify.annotations.NullMarked;

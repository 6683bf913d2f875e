/** Reads the source code of tests, to find the tests that a change adds, deletes or weakens. */
@NullMarked
package io.reviewloop.workspace.testsource;

import org.jspecify.annotations.NullMarked;

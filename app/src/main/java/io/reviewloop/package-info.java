/** ReviewLoop has Copilot review a pull request repeatedly, and answers each review. docs/architecture.md describes the packages. */
@NullMarked
package io.reviewloop;

import org.jspecify.annotations.NullMarked;

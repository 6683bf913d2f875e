/** All SQL. */
@NullMarked
package io.reviewloop.ledger;

import org.jspecify.annotations.NullMarked;

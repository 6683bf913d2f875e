package io.reviewloop;

import java.util.Optional;

/** The person who started the service. */
interface Operator {
    /** Asks for yes or no. Empty if nobody is at a terminal. */
    Optional<Boolean> ask(String question);
}

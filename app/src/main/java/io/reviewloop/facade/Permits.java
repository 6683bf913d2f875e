package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.RepositoryIds;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** How the facade gets at a loop for somebody. It may ask GitHub, so it is called before a transaction, never in one. */
@Component
record Permits(Store store, RepositoryIds repositories) {
    Loop read(Requester who, long loopId) {
        return require(who, Permission.READ, loopId, () -> Problem.noLoop(loopId));
    }

    Loop write(Requester who, long loopId) {
        return require(who, Permission.WRITE, loopId, () -> Problem.noLoop(loopId));
    }

    /** For a part of a loop, such as a finding. {@code unknown} is the answer for a part that does not exist. */
    Loop require(Requester who, Permission needed, long loopId, Supplier<Problem> unknown) {
        Loop loop = store.loops().find(loopId).orElseThrow(unknown);
        who.require(needed, loop.ref().repository(), repositories.of(loop).orElse(null), unknown);
        return loop;
    }
}

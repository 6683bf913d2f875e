package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.repository.RepositoryIdentityStore;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Loads a loop after checking the requester's permission. That may call GitHub, so no transaction may be open. */
@Component
record LoopAuthorizer(LoopDatabase database, RepositoryIdentityStore repositories) {
    Loop requireRead(Requester requester, long loopId) {
        return require(requester, Permission.READ, loopId, () -> Problem.noLoop(loopId));
    }

    Loop requireWrite(Requester requester, long loopId) {
        return require(requester, Permission.WRITE, loopId, () -> Problem.noLoop(loopId));
    }

    /** Checks access to a part of a loop, such as a finding, for which {@code notFound} supplies the error. */
    Loop require(Requester requester, Permission needed, long loopId, Supplier<Problem> notFound) {
        Loop loop = database.loops().find(loopId).orElseThrow(notFound);
        requester.require(
                needed,
                loop.ref().repository(),
                repositories.findRepositoryId(loop).orElse(null),
                notFound);
        return loop;
    }
}

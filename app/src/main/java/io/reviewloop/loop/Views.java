package io.reviewloop.loop;

import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Status;
import io.reviewloop.worker.Worker;
import org.springframework.stereotype.Component;

/** Shows a loop to the outside. */
@Component
class Views {
    private final Worker worker;
    private final Links links;

    Views(Worker worker, Links links) {
        this.worker = worker;
        this.links = links;
    }

    LoopView of(Loop loop) {
        Status status = loop.status();
        return new LoopView(
                loop.id(),
                loop.url(),
                loop.ref().repository(),
                loop.title(),
                loop.author(),
                loop.options().mode(),
                status.state(),
                status.phase(),
                status.reason(),
                status.round(),
                worker.name(),
                status.needsYou(),
                status.proposalId(),
                status.proof(),
                loop.options().singleIteration(),
                loop.options().effort(),
                worker.warnings(),
                links.loop(loop.id()),
                links.page(loop.id()),
                loop.createdAt(),
                loop.updatedAt());
    }
}

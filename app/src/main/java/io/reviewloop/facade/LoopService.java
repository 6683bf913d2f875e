package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.LoopSearch;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.Runs;
import io.reviewloop.loop.Views;
import io.reviewloop.loop.Waker;
import io.reviewloop.model.Actor;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Round;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Registers, halts, resumes and lists loops. Whatever a caller gets wrong comes back as a {@link Problem}. */
@Service
public class LoopService {
    /** {@code created} is false if the pull request had a loop already. */
    public record Registration(LoopView loop, boolean created) {}

    private final Enrolment enrolment;
    private final Store store;
    private final Views views;
    private final Waker waker;
    private final Runs runs;
    private final Clock clock;
    private final Permits permits;
    private final LoopSearch search;
    private final GitHubs githubs;

    LoopService(
            Enrolment enrolment,
            Store store,
            Views views,
            Waker waker,
            Runs runs,
            Clock clock,
            Permits permits,
            LoopSearch search,
            GitHubs githubs) {
        this.enrolment = enrolment;
        this.store = store;
        this.views = views;
        this.waker = waker;
        this.runs = runs;
        this.clock = clock;
        this.permits = permits;
        this.search = search;
        this.githubs = githubs;
    }

    /** A loop that has ended starts again with these options; any other is left as it is. */
    public Registration register(Requester who, String pasted, Loop.Options options) {
        who.require(
                Permission.WRITE,
                PullRequestRef.parse(pasted, githubs.host().web()).repository());
        return enrolment.enrol(
                pasted, options, who.asActor(), ended -> runs.start(ended, options, "Registered again."));
    }

    /** As {@link #register}, for a form: whoever asked for a dry run must not take a loop that pushes for one. */
    public LoopView start(Requester who, String pasted, Loop.Options options) {
        LoopView loop = register(who, pasted, options).loop();
        if (loop.mode() != options.mode()) {
            throw Problem.conflict(
                    "That pull request has a loop already, which goes on in %s mode. To change the mode, stop the loop and run it again."
                            .formatted(loop.mode()));
        }
        if (options.follow() && !loop.follow()) {
            throw Problem.conflict(
                    "That pull request has a loop already, which does not follow it. To change that, stop the loop and start it here again.");
        }
        return loop;
    }

    /** With its other options as they were. */
    public LoopView restart(Requester who, long id, Mode mode) {
        Loop loop = permits.write(who, id);
        Loop.Options had = loop.options();
        return start(
                who,
                loop.url(),
                new Loop.Options(mode, had.singleIteration(), had.effort(), had.follow(), had.allowConfidential()));
    }

    /** For a pull request named at start, which a restart names again: its loop keeps its options, and a person's stop holds. */
    public LoopView registerAtStart(String pasted) {
        return enrolment
                .enrol(
                        pasted,
                        Loop.Options.of(Mode.AUTO),
                        Actor.person("whoever started the service"),
                        ended -> ended.status().state() == LoopState.STOPPED
                                ? ended
                                : runs.start(ended, ended.options(), "Registered again."))
                .loop();
    }

    public LoopView pause(Requester who, long id) {
        return halt(
                who,
                id,
                LoopState.PAUSED,
                "Paused by %s. Resume to go on.".formatted(who.asActor().inPublic()));
    }

    public LoopView stop(Requester who, long id) {
        return halt(
                who,
                id,
                LoopState.STOPPED,
                "Stopped by %s. Resume, or register the pull request again, to go on."
                        .formatted(who.asActor().inPublic()));
    }

    private LoopView halt(Requester who, long id, LoopState state, String reason) {
        permits.write(who, id);
        return store.inTransaction(() -> views.of(runs.interrupt(runs.lock(id), state, reason, who.asActor())));
    }

    public LoopView resume(Requester who, long id) {
        permits.write(who, id);
        Loop resumed = store.inTransaction(() -> runs.resume(
                runs.lock(id), "Resumed by %s.".formatted(who.asActor().inPublic()), who.asActor(), clock.instant()));
        waker.wakeDue();
        return views.of(resumed);
    }

    public LoopView get(Requester who, long id) {
        return views.of(permits.read(who, id));
    }

    public List<LoopView> list(
            Requester who, @Nullable LoopState state, @Nullable String repository, long afterId, int limit) {
        return search.list(who.readable(), state, RepositoryName.asFilter(repository), afterId, limit).stream()
                .map(views::of)
                .toList();
    }

    public List<FindingView> findings(Requester who, long id, long afterId, int limit) {
        return store.findings().list(permits.read(who, id).id(), afterId, limit).stream()
                .map(FindingView::of)
                .toList();
    }

    public List<Round> rounds(Requester who, long id, long afterRound, int limit) {
        return store.ledger(permits.read(who, id)).rounds().stream()
                .filter(round -> round.round() > afterRound)
                .limit(limit)
                .toList();
    }

    public List<Recap> recaps(Requester who, long id, long afterRound, int limit) {
        return store.recaps().of(permits.read(who, id).id()).stream()
                .filter(recap -> recap.round() > afterRound)
                .limit(limit)
                .toList();
    }
}

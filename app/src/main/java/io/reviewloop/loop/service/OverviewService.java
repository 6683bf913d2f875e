package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.github.auth.OwnAccounts;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.guard.QuarantineStore;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopAttentionView;
import io.reviewloop.loop.LoopFilter;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.loop.steps.LoopViewFactory;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.loop.store.LoopSearchStore;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Finds loops, and reports what each one needs from a person. */
@Service
public record OverviewService(
        LoopDatabase database,
        LoopSearchStore search,
        LoopViewFactory views,
        GitHubClientRegistry githubs,
        Worker worker,
        QuarantineStore quarantines,
        OwnAccounts ownAccounts,
        LoopAuthorizer authorizer) {
    public record Listing<T>(List<T> items, int total) {}

    /** A loop in a list, with its reason in the dashboard's words. */
    public record Row(LoopView loop, String reason) {}

    /** Lists the loops that need a person, limited to those that the requester may write to. */
    public Listing<LoopAttentionView> needsYou(Requester requester, int offset, int limit) {
        LoopSearchStore.SearchResult result = search.findNeedingAttention(requester.writable(), offset, limit);
        return new Listing<>(result.loops().stream().map(this::attention).toList(), result.total());
    }

    /** Lists the same loops as {@link #needsYou}, without their details. */
    public Listing<Row> listNeedingAttention(Requester requester, int limit) {
        return listing(search.findNeedingAttention(requester.writable(), 0, limit));
    }

    private Listing<Row> listing(LoopSearchStore.SearchResult result) {
        List<Loop> loops = result.loops();
        List<LoopView> loopViews = views.ofAll(loops);
        return new Listing<>(
                IntStream.range(0, loops.size())
                        .mapToObj(i -> new Row(
                                loopViews.get(i),
                                CauseText.forDashboard(loops.get(i).status().cause())))
                        .toList(),
                result.total());
    }

    public Listing<Row> search(Requester requester, LoopFilter filter, int offset, int limit) {
        // Only a person who may write to a repository is needed by its loops.
        var visible = filter.attention() == null ? requester.readable() : requester.writable();
        return listing(search.search(visible, filter, ownLogins(requester), offset, limit));
    }

    /** The logins that "mine" stands for. The API token has no person, so it stands for the service's own accounts. */
    public List<String> ownLogins(Requester requester) {
        return requester
                .person()
                .map(person -> List.of(person.login()))
                .orElseGet(() -> ownAccounts.all().stream()
                        .filter(login -> !login.endsWith("[bot]"))
                        .sorted()
                        .toList());
    }

    public LoopAttentionView attention(Requester requester, long id) {
        return attention(authorizer.requireRead(requester, id));
    }

    private LoopAttentionView attention(Loop loop) {
        LoopStatus status = loop.status();
        List<Change> changes = database.changes().findByLoop(loop.id());
        boolean writes = !loop.hasClosedPullRequest() && loop.options().mode() != Mode.DRY_RUN;
        List<Change> revertible =
                writes ? changes.stream().filter(Change::isUnrevertedFix).toList() : List.of();
        List<Finding> escalations = escalations(loop);
        ProposalView proposal =
                status.proposalId() == null ? null : database.proposals().getView(status.proposalId());
        List<Finding> proposed = proposal == null ? List.of() : findingsOf(loop, proposal);
        return new LoopAttentionView(
                views.of(loop),
                CauseText.forDashboard(status.cause()),
                escalations.stream().map(FindingView::of).toList(),
                proposal,
                proposed.stream().collect(Collectors.toMap(Finding::id, FindingView::of)),
                recapThatStopped(loop).orElse(null),
                Lists.last(revertible)
                        .filter(change -> change.revertState() != Change.RevertState.TO_REVERT)
                        .map(Change::commit)
                        .orElse(null),
                revertible.stream().map(Change::round).distinct().toList(),
                status.state().hasEnded()
                        && Lists.last(changes).filter(Change::isUnpushed).isPresent(),
                loop.isLive(),
                isResumable(loop),
                Stream.concat(escalations.stream(), proposed.stream())
                        .filter(finding -> !worker.canFix(finding))
                        .map(Finding::id)
                        .collect(Collectors.toSet()));
    }

    private boolean isResumable(Loop loop) {
        Cause cause = loop.status().cause();
        boolean stillQuarantined = cause instanceof Cause.ServiceProblem
                && quarantines
                        .findForWorkerOrRepository(worker.name(), loop.ref().repository())
                        .isPresent();
        return loop.status().state().canResume() && !(cause instanceof Cause.NotResumable) && !stillQuarantined;
    }

    private List<Finding> findingsOf(Loop loop, ProposalView proposal) {
        long[] ids = proposal.replies().stream()
                .mapToLong(ProposalView.Reply::findingId)
                .toArray();
        return database.findings().findByIds(loop.id(), ids);
    }

    private List<Finding> escalations(Loop loop) {
        if (loop.status().needsYou() == 0 || loop.hasClosedPullRequest()) {
            return List.of();
        }
        return database.findings().findByLoop(loop.id()).stream()
                .filter(Finding::needsYou)
                .toList();
    }

    private Optional<Recap> recapThatStopped(Loop loop) {
        if (loop.status().state() != LoopState.HANDED_OFF) {
            return Optional.empty();
        }
        return database.recaps().findByLoop(loop.id()).stream()
                .filter(recap -> !recap.letsLoopGoOn())
                .findFirst();
    }

    /** Removes a loop from "needs you" until its status changes, someone pushes, or a person comments. */
    public void dismiss(Requester requester, long id) {
        authorizer.requireWrite(requester, id);
        database.runInTransaction(() -> {
            database.loops().dismiss(id);
            database.audit(id, requester.auditEvent("Dismissed the loop from \"needs you\"."));
        });
    }

    public void undismiss(Requester requester, long id) {
        authorizer.requireWrite(requester, id);
        database.runInTransaction(() -> {
            database.loops().undismiss(id);
            database.audit(id, requester.auditEvent("Brought the loop back to \"needs you\"."));
        });
    }

    public Optional<ApiQuota> budget(Requester requester) {
        requester.requireOperator(Permission.READ);
        return githubs.lowestQuota();
    }
}

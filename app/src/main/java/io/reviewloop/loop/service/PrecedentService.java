package io.reviewloop.loop.service;

import static java.util.stream.Collectors.toMap;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.loop.precedent.InstructionSuggester;
import io.reviewloop.loop.precedent.InstructionSuggester.Suggestion;
import io.reviewloop.loop.precedent.PrecedentStore;
import io.reviewloop.loop.precedent.PrecedentView;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Precedent;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Lets a repository's readers list its precedents, and its writers delete them. */
@Service
public record PrecedentService(PrecedentStore precedents, LoopDatabase database, LoopAuthorizer authorizer) {
    /** Returns the newest first, starting after {@code beforeId} unless that is 0. */
    public List<PrecedentView> list(Requester requester, @Nullable String repository, long beforeId, int limit) {
        List<Precedent> found =
                precedents.list(requester.readable(), RepositoryName.asFilter(repository), beforeId, limit);
        Map<Long, String> suggestions = found.stream()
                .flatMap(precedent -> Stream.ofNullable(precedent.repositoryId()))
                .distinct()
                .flatMap(id -> InstructionSuggester.suggest(precedents.findInUse(id)).stream())
                .collect(toMap(suggestion -> suggestion.newest().id(), Suggestion::line));
        return found.stream()
                .map(precedent -> PrecedentView.of(precedent, suggestions.get(precedent.id())))
                .toList();
    }

    public PrecedentView delete(Requester requester, long id) {
        Supplier<Problem> notFound = () ->
                Problem.notFound("There is no precedent %d. `reviewloop precedent list` shows the ids.".formatted(id));
        Precedent precedent = precedents.find(id).orElseThrow(notFound);
        authorizer.require(requester, Permission.WRITE, precedent.loopId(), notFound);
        database.runInTransaction(() -> {
            if (!precedents.delete(id)) {
                throw notFound.get();
            }
            database.audit(
                    precedent.loopId(),
                    requester.auditEvent("Deleted precedent %d, of finding %d.".formatted(id, precedent.findingId())));
        });
        return PrecedentView.of(precedent, null);
    }
}

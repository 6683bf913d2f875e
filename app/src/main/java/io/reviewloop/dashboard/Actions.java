package io.reviewloop.dashboard;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.access.Requester;
import io.reviewloop.access.TokenService;
import io.reviewloop.facade.DecisionService;
import io.reviewloop.facade.GuardService;
import io.reviewloop.facade.LoopService;
import io.reviewloop.facade.NotificationService;
import io.reviewloop.facade.OverviewService;
import io.reviewloop.model.Action;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NamedToken;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Quarantine;
import io.reviewloop.model.Recap;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.servlet.support.RequestContextUtils;
import org.springframework.web.util.UriComponentsBuilder;

/** The dashboard's forms. Each goes back to the page that it was on, with a word on how it went. */
@Controller
class Actions {
    private static final Pattern OWN_PAGE =
            Pattern.compile("https?://[^/]+(/(?:loops/\\d+|notifications|guard|tokens)?(?:\\?[\\w%&=+.*-]*)?)");

    private final LoopService loops;
    private final DecisionService decisions;
    private final OverviewService overview;
    private final NotificationService notifications;
    private final GuardService guard;
    private final TokenService tokens;

    Actions(
            LoopService loops,
            DecisionService decisions,
            OverviewService overview,
            NotificationService notifications,
            GuardService guard,
            TokenService tokens) {
        this.guard = guard;
        this.loops = loops;
        this.decisions = decisions;
        this.overview = overview;
        this.notifications = notifications;
        this.tokens = tokens;
    }

    @PostMapping("/loops")
    String register(
            Requester who,
            @RequestParam String pullRequest,
            @RequestParam Mode mode,
            @RequestParam(defaultValue = "false") boolean follow) {
        LoopView loop = loops.register(who, pullRequest, new Loop.Options(mode, false, null, follow, false))
                .loop();
        if (loop.mode() != mode) {
            throw new Problem(
                    Problem.Kind.CONFLICT,
                    "That pull request has a loop already, which goes on in %s mode. To change the mode, stop the loop and run it again."
                            .formatted(loop.mode()));
        }
        return "redirect:/loops/" + loop.id();
    }

    @PostMapping("/loops/{id}/pause")
    String pause(Requester who, @PathVariable long id, HttpServletRequest request) {
        loops.pause(who, id);
        return done(request, "Paused.");
    }

    @PostMapping("/loops/{id}/stop")
    String stop(Requester who, @PathVariable long id, HttpServletRequest request) {
        loops.stop(who, id);
        return done(request, "Stopped.");
    }

    @PostMapping("/loops/{id}/resume")
    String resume(Requester who, @PathVariable long id, HttpServletRequest request) {
        loops.resume(who, id);
        return done(request, "Resumed.");
    }

    @PostMapping("/loops/{id}/restart")
    String restart(Requester who, @PathVariable long id, @RequestParam Mode mode, HttpServletRequest request) {
        LoopView loop = loops.get(who, id);
        loops.register(
                who,
                loop.pullRequest(),
                new Loop.Options(mode, loop.singleIteration(), loop.effort(), loop.follow(), loop.allowConfidential()));
        return done(request, "Started again.");
    }

    @PostMapping("/loops/{id}/dismiss")
    String dismiss(Requester who, @PathVariable long id, HttpServletRequest request) {
        overview.dismiss(who, id);
        return done(request, "Dismissed. It stays in the list of all loops, and comes back if there is news.");
    }

    @PostMapping("/loops/{id}/approve")
    String approve(Requester who, @PathVariable long id, @RequestParam String proposalId, HttpServletRequest request) {
        decisions.approve(who, id, proposalId);
        return done(request, "Approved. The round is being written.");
    }

    @PostMapping("/loops/{id}/reject")
    String reject(Requester who, @PathVariable long id, @RequestParam String proposalId, HttpServletRequest request) {
        decisions.reject(who, id, proposalId);
        return done(request, "Rejected. Nothing was written, and the loop is paused.");
    }

    @PostMapping("/loops/{id}/recap")
    String verdict(
            Requester who,
            @PathVariable long id,
            @RequestParam Recap.Verdict verdict,
            @RequestParam(defaultValue = "") List<Integer> revertRounds,
            HttpServletRequest request) {
        if (verdict == Recap.Verdict.REVERT_AND_SHIP && revertRounds.isEmpty()) {
            throw Problem.invalid("Tick the rounds to revert.");
        }
        decisions.giveVerdict(who, id, verdict, revertRounds);
        return done(
                request,
                switch (verdict) {
                    case CONTINUE -> "The loop goes on to the next gate.";
                    case REVERT_AND_SHIP -> "Those rounds are being reverted and verified. Then the loop ends.";
                    case HAND_OFF -> "The pull request is yours. No more reviews are requested.";
                });
    }

    @PostMapping("/loops/{id}/revert")
    String revert(Requester who, @PathVariable long id, @RequestParam String commit, HttpServletRequest request) {
        boolean halted = !decisions.revert(who, id, commit).state().isRunning();
        return done(
                request,
                halted
                        ? "The commit is reverted once you resume the loop."
                        : "The commit is being reverted, and its threads reopened.");
    }

    @PostMapping("/findings/{id}/decision")
    String decide(
            Requester who,
            @PathVariable long id,
            @RequestParam Action action,
            @RequestParam String rationale,
            HttpServletRequest request) {
        decisions.decide(who, id, action, rationale);
        return done(request, action == Action.FIX ? "Decided: fix it." : "Decided: decline it, with your reason.");
    }

    @PostMapping("/notifications/test")
    String sendTest(Requester who, HttpServletRequest request) {
        notifications.sendTest(who);
        return done(request, "A test message is on its way to every channel.");
    }

    @PostMapping("/guard/decisions/{decision}/grant")
    String grant(Requester who, @PathVariable String decision, HttpServletRequest request) {
        boolean inLoop = guard.grant(who, decision, GuardService.USUAL_MINUTES).loopId() != null;
        return done(
                request,
                "Granted for an hour. "
                        + (inLoop
                                ? "If a fix was stopped by it, ask for that fix again."
                                : "Tell the agent to try again."));
    }

    @PostMapping("/guard/decisions/{decision}/dismiss")
    String dismissCall(Requester who, @PathVariable String decision, HttpServletRequest request) {
        guard.dismiss(who, decision);
        return done(request, "Dismissed. The call stays refused.");
    }

    @PostMapping("/guard/quarantine")
    String quarantine(
            Requester who,
            @RequestParam Quarantine.Kind kind,
            @RequestParam String name,
            @RequestParam String reason,
            HttpServletRequest request) {
        guard.quarantine(who, kind, name, reason);
        return done(request, "In quarantine.");
    }

    @PostMapping("/guard/release")
    String release(
            Requester who, @RequestParam Quarantine.Kind kind, @RequestParam String name, HttpServletRequest request) {
        guard.release(who, kind, name);
        return done(request, "Released. Resume any loop that handed off for it.");
    }

    /** With no redirect, since a message for the next page would put the secret into the session's row. */
    @PostMapping("/tokens")
    ModelAndView makeToken(Requester who, @RequestParam String name, @RequestParam NamedToken.Scope scope) {
        return new ModelAndView("token-made", "made", tokens.make(who, name.strip(), scope));
    }

    @PostMapping("/tokens/{tokenId}/revoke")
    String revokeToken(Requester who, @PathVariable long tokenId, HttpServletRequest request) {
        return done(
                request,
                "The token \"%s\" is revoked."
                        .formatted(tokens.revoke(who, tokenId).name()));
    }

    @ExceptionHandler
    ModelAndView refused(Problem problem, HttpServletRequest request) {
        return problem.kind() == Problem.Kind.FORBIDDEN
                ? ErrorPages.of(problem)
                : new ModelAndView(back(request, "failure", String.valueOf(problem.getMessage())));
    }

    private static String done(HttpServletRequest request, String message) {
        return back(request, "success", message);
    }

    private static String back(HttpServletRequest request, String kind, String message) {
        RequestContextUtils.getOutputFlashMap(request).put(kind, message);
        Matcher page = OWN_PAGE.matcher(requireNonNullElse(request.getHeader(HttpHeaders.REFERER), ""));
        // The message goes to the first request that matches the redirect, which must not be some open page's refresh.
        return "redirect:"
                + UriComponentsBuilder.fromUriString(page.matches() ? page.group(1) : "/")
                        .replaceQueryParam("after", UUID.randomUUID())
                        .build();
    }
}

package io.reviewloop.ui.dashboard;

import io.reviewloop.access.GitHubOAuthClient;
import io.reviewloop.access.OperatorToken;
import io.reviewloop.access.Requester;
import io.reviewloop.platform.Problem;
import io.reviewloop.ui.doctor.SetUpService;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;
import org.springframework.web.util.WebUtils;

@Controller
@RequestMapping("/sign-in")
record SignInController(
        SignInLink link,
        OperatorToken token,
        SessionAuthenticator sessions,
        GitHubOAuthClient github,
        SetUpService setUp) {
    private static final String ERROR_ATTRIBUTE = "reviewloop.refusal";

    /** Redirects to the sign-in page, which shows the message once. */
    static void redirectWithError(HttpServletRequest request, HttpServletResponse response, String message)
            throws IOException {
        WebUtils.setSessionAttribute(request, ERROR_ATTRIBUTE, message);
        response.sendRedirect("/sign-in");
    }

    @GetMapping
    ModelAndView showOrRedeemLink(
            @RequestParam @Nullable String code, HttpServletRequest request, HttpServletResponse response) {
        if (WebUtils.getSessionAttribute(request, ERROR_ATTRIBUTE) instanceof String message) {
            WebUtils.setSessionAttribute(request, ERROR_ATTRIBUTE, null);
            return form(message, HttpStatus.UNAUTHORIZED);
        }
        if (isSignedIn(request, code != null)) {
            return new ModelAndView("redirect:/");
        }
        if (code == null) {
            return form("", HttpStatus.OK);
        }
        return link.redeem(code)
                ? signInWithLink(request, response)
                : form(
                        "That link has been used, or is from an earlier start or another node. Sign in with the API token instead.",
                        HttpStatus.UNAUTHORIZED);
    }

    /** False for a person who opens the operator's link, and in a GitHub outage, so an operator can always sign in. */
    private boolean isSignedIn(HttpServletRequest request, boolean asOperator) {
        try {
            return sessions.findRequester(request)
                    .filter(requester -> requester.isOperator() || !asOperator)
                    .isPresent();
        } catch (Problem outage) {
            return false;
        }
    }

    @PostMapping
    ModelAndView signInWithToken(
            @RequestParam("token") String offered, HttpServletRequest request, HttpServletResponse response) {
        return token.matches(offered)
                ? signIn(request, response)
                : form("That is not this service's API token.", HttpStatus.UNAUTHORIZED);
    }

    private ModelAndView form(String error, HttpStatus status) {
        return new ModelAndView(
                "sign-in",
                Map.of("error", error, "whereToFind", token.whereToFind(), "github", github.isConfigured()),
                status);
    }

    private ModelAndView signInWithLink(HttpServletRequest request, HttpServletResponse response) {
        ModelAndView redirect = signIn(request, response);
        return setUp.isFirstRun(Requester.OPERATOR)
                ? new ModelAndView("redirect:" + SetUpPageController.PATH)
                : redirect;
    }

    private ModelAndView signIn(HttpServletRequest request, HttpServletResponse response) {
        return new ModelAndView("redirect:" + sessions.signInAsOperator(request, response));
    }
}

package io.reviewloop.dashboard;

import io.reviewloop.access.OAuthApp;
import io.reviewloop.facade.ApiToken;
import io.reviewloop.model.Problem;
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
class SignInPage {
    private static final String REFUSAL = "reviewloop.refusal";

    private final SignInLink link;
    private final ApiToken token;
    private final Sessions sessions;
    private final OAuthApp github;

    SignInPage(SignInLink link, ApiToken token, Sessions sessions, OAuthApp github) {
        this.link = link;
        this.token = token;
        this.sessions = sessions;
        this.github = github;
    }

    /** Leads to this page, which says why once. */
    static void refuse(HttpServletRequest request, HttpServletResponse response, String why) throws IOException {
        WebUtils.setSessionAttribute(request, REFUSAL, why);
        response.sendRedirect("/sign-in");
    }

    @GetMapping
    ModelAndView byLink(@RequestParam @Nullable String code, HttpServletRequest request, HttpServletResponse response) {
        if (WebUtils.getSessionAttribute(request, REFUSAL) instanceof String why) {
            WebUtils.setSessionAttribute(request, REFUSAL, null);
            return form(why, HttpStatus.UNAUTHORIZED);
        }
        if (isSignedIn(request, code != null)) {
            return new ModelAndView("redirect:/");
        }
        if (code == null) {
            return form("", HttpStatus.OK);
        }
        return link.redeem(code)
                ? signIn(request, response)
                : form(
                        "That link has been used, or is from an earlier start or another node. Sign in with the API token instead.",
                        HttpStatus.UNAUTHORIZED);
    }

    /** The way in stays open to an operator who is signed in as an ordinary person, and to one whom GitHub's outage shuts out. */
    private boolean isSignedIn(HttpServletRequest request, boolean asOperator) {
        try {
            return sessions.requester(request)
                    .filter(who -> who.isOperator() || !asOperator)
                    .isPresent();
        } catch (Problem outage) {
            return false;
        }
    }

    @PostMapping
    ModelAndView byToken(
            @RequestParam("token") String offered, HttpServletRequest request, HttpServletResponse response) {
        return token.is(offered)
                ? signIn(request, response)
                : form("That is not this service's API token.", HttpStatus.UNAUTHORIZED);
    }

    private ModelAndView form(String error, HttpStatus status) {
        return new ModelAndView(
                "sign-in",
                Map.of("error", error, "whereToFind", token.whereToFind(), "github", github.isSetUp()),
                status);
    }

    private ModelAndView signIn(HttpServletRequest request, HttpServletResponse response) {
        return new ModelAndView("redirect:" + sessions.beginAsOperator(request, response));
    }
}

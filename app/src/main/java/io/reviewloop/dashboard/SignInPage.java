package io.reviewloop.dashboard;

import io.reviewloop.loop.ApiToken;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URI;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.security.web.savedrequest.RequestCache;
import org.springframework.security.web.savedrequest.SavedRequest;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.servlet.ModelAndView;

@Controller
@RequestMapping("/sign-in")
class SignInPage {
    private final SignInLink link;
    private final ApiToken token;
    private final RequestCache pagesAskedFor;

    SignInPage(SignInLink link, ApiToken token, RequestCache pagesAskedFor) {
        this.link = link;
        this.token = token;
        this.pagesAskedFor = pagesAskedFor;
    }

    @GetMapping
    ModelAndView byLink(@RequestParam @Nullable String code, HttpServletRequest request, HttpServletResponse response) {
        if (request.getUserPrincipal() != null) {
            return new ModelAndView("redirect:/");
        }
        if (code == null) {
            return form("", HttpStatus.OK);
        }
        return link.redeem(code)
                ? signIn(request, response)
                : form(
                        "That link has been used, or is from an earlier start. Sign in with the API token instead.",
                        HttpStatus.UNAUTHORIZED);
    }

    @PostMapping
    ModelAndView byToken(
            @RequestParam("token") String offered, HttpServletRequest request, HttpServletResponse response) {
        return token.is(offered)
                ? signIn(request, response)
                : form("That is not this service's API token.", HttpStatus.UNAUTHORIZED);
    }

    private ModelAndView form(String error, HttpStatus status) {
        return new ModelAndView("sign-in", Map.of("error", error, "whereToFind", token.whereToFind()), status);
    }

    private ModelAndView signIn(HttpServletRequest request, HttpServletResponse response) {
        SavedRequest asked = pagesAskedFor.getRequest(request, response);
        // Nothing of a session that somebody else may have planted lives on, its CSRF token included.
        request.getSession().invalidate();
        var context =
                new SecurityContextImpl(UsernamePasswordAuthenticationToken.authenticated("operator", null, List.of()));
        new HttpSessionSecurityContextRepository().saveContext(context, request, response);
        return new ModelAndView("redirect:"
                + (asked == null
                        ? "/"
                        : URI.create(asked.getRedirectUrl().replaceFirst("\\?.*", ""))
                                .getPath()));
    }
}

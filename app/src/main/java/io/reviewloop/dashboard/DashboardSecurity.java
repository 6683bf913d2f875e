package io.reviewloop.dashboard;

import io.reviewloop.access.Checkpoint;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.context.RequestAttributeSecurityContextRepository;
import org.springframework.security.web.csrf.CsrfTokenRequestAttributeHandler;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;
import org.springframework.security.web.savedrequest.HttpSessionRequestCache;
import org.springframework.security.web.savedrequest.RequestCache;
import org.springframework.web.servlet.config.annotation.ResourceHandlerRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/** A session for everything but the sign-in page, a token on every form, and nothing loaded from anywhere else. */
@Configuration(proxyBeanMethods = false)
class DashboardSecurity implements WebMvcConfigurer {
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** So that a link in a notification leads to its loop, by way of signing in. */
    @Bean
    RequestCache pagesAskedFor() {
        var cache = new HttpSessionRequestCache();

        cache.setRequestMatcher(request -> request.getMethod().equals("GET")
                && request.getRequestURI().matches("/loops/\\d+|/notifications|/guard|/tokens"));
        return cache;
    }

    @Bean
    SecurityFilterChain dashboard(
            HttpSecurity http, RequestCache pagesAskedFor, Sessions sessions, GitHubSignIn github) {
        if (github.app().isSetUp()) {
            http.oauth2Login(github::configure);
        }
        return http
                // Sessions keeps who has signed in, in a form that outlasts an upgrade.
                .securityContext(
                        context -> context.securityContextRepository(new RequestAttributeSecurityContextRepository()))
                // Unmasked, so that a page which has not changed is the same page. Nothing here is compressed, which is
                // what masking guards against.
                .csrf(csrf -> csrf.csrfTokenRequestHandler(new CsrfTokenRequestAttributeHandler()))
                .requestCache(cache -> cache.requestCache(pagesAskedFor))
                .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .authorizeHttpRequests(requests -> requests.requestMatchers("/sign-in", "/assets/**", "/error")
                        .permitAll()
                        .anyRequest()
                        .access(Checkpoint.admitting(sessions::requester)))
                .exceptionHandling(failures -> failures.authenticationEntryPoint(DashboardSecurity::notAdmitted)
                        .accessDeniedHandler(DashboardSecurity::staleForm))
                .logout(logout -> logout.logoutUrl("/sign-out").logoutSuccessUrl("/sign-in"))
                .build();
    }

    private static void notAdmitted(HttpServletRequest request, HttpServletResponse response, RuntimeException why)
            throws IOException {
        if (why instanceof Checkpoint.Refused outage) {
            request.setAttribute("explanation", outage.getMessage());
            response.sendError(HttpStatus.BAD_GATEWAY.value());
        } else {
            response.sendRedirect("/sign-in");
        }
    }

    /** A sign-in form goes stale when another tab signs in, and then there is nothing to complain of. */
    private static void staleForm(HttpServletRequest request, HttpServletResponse response, RuntimeException refusal)
            throws IOException {
        if (request.getRequestURI().equals("/sign-in")) {
            response.sendRedirect("/sign-in");
        } else {
            response.sendError(HttpStatus.FORBIDDEN.value());
        }
    }

    @Override
    public void addResourceHandlers(ResourceHandlerRegistry registry) {
        registry.addResourceHandler("/assets/**").addResourceLocations("classpath:/dashboard/assets/");
    }
}

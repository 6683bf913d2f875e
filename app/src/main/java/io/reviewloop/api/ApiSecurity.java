package io.reviewloop.api;

import io.reviewloop.model.Problem;
import jakarta.servlet.DispatcherType;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpHeaders;
import org.springframework.security.authorization.AuthorizationDecision;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.web.servlet.HandlerExceptionResolver;

/** Everything needs the bearer token, except the health check and the API's description. */
@Configuration(proxyBeanMethods = false)
class ApiSecurity {
    @Bean
    SecurityFilterChain api(
            HttpSecurity http,
            ApiToken token,
            @Qualifier("handlerExceptionResolver") HandlerExceptionResolver problems) {
        var refusal = new Problem(
                Problem.Kind.UNAUTHENTICATED,
                "The API token is missing or wrong. Send `Authorization: Bearer TOKEN`, with the token from %s."
                        .formatted(token.whereToFind()));
        return http
                // No cookie is ever set, so another site has no request to forge.
                .csrf(csrf -> csrf.disable())
                .sessionManagement(sessions -> sessions.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
                .logout(logout -> logout.disable())
                .authorizeHttpRequests(requests -> requests.dispatcherTypeMatchers(DispatcherType.ERROR)
                        .permitAll()
                        .requestMatchers("/actuator/health", "/v3/api-docs")
                        .permitAll()
                        .anyRequest()
                        .access((authentication, call) -> new AuthorizationDecision(
                                token.isIn(call.getRequest().getHeader(HttpHeaders.AUTHORIZATION)))))
                .exceptionHandling(failures -> failures.authenticationEntryPoint((request, response, e) -> {
                    response.setHeader(HttpHeaders.WWW_AUTHENTICATE, "Bearer");
                    problems.resolveException(request, response, null, refusal);
                }))
                .build();
    }
}

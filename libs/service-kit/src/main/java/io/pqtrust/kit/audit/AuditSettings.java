package io.pqtrust.kit.audit;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param everyWrite whether writes by callers who are not operators are logged too. ca-service turns this on
 * @param refusalsPerHour how many refusals a replica logs one by one: for each operator, for all users, and for all
 *     other callers. The rest are only counted
 */
@ConfigurationProperties("pqtrust.audit")
record AuditSettings(
        @DefaultValue("false") boolean everyWrite,
        @DefaultValue("600") int refusalsPerHour) {}

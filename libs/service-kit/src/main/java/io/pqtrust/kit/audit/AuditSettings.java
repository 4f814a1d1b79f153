package io.pqtrust.kit.audit;

import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * @param everyWrite also logs the writes of callers who are not operators, as a CA must
 * @param refusalsPerHour how many refusals a replica logs singly for each operator, for all users, and for all others
 */
@ConfigurationProperties("pqtrust.audit")
record AuditSettings(
        @DefaultValue("false") boolean everyWrite,
        @DefaultValue("600") int refusalsPerHour) {}

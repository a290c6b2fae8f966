export const VIC2_CORRECTIONS = `for_rules_with = effect:add_casus_belli
incomplete = yes
`;

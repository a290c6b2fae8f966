export const CK2_CORRECTIONS = `for_rules_with = effect:any_realm_lord
incomplete = yes
`;

/**
 * The currencies of ISO 4217 that a `currency` field offers without `options`. They are written
 * out because the runtime's list changes with its version, and a specification's meaning must not.
 */
export const CURRENCY_CODES = `
  AED AFN ALL AMD AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BOV BRL BSD BTN BWP BYN
  BZD CAD CDF CHE CHF CHW CLF CLP CNY COP COU CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD
  FKP GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS
  KHR KMF KPW KRW KWD KYD KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK
  MXN MXV MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR
  SBD SCR SDG SEK SGD SHP SLE SOS SRD SSP STN SVC SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH
  UGX USD USN UYI UYU UYW UZS VED VES VND VUV WST XAF XCD XCG XDR XOF XPF YER ZAR ZMW ZWG`
  .trim()
  .split(/\s+/);

/** `options` may also name a currency that is no longer in use. */
export const isKnownCurrency = (code: string) =>
  CURRENCY_CODES.includes(code) ||
  (/^[A-Z]{3}$/.test(code) &&
    new Intl.DisplayNames('en', { type: 'currency', fallback: 'none' }).of(code) !== undefined);
